# Translation memory, en to ar. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: تخفيضات الصيف
  Our lowest prices of the season, online and in store.: أقل أسعارنا لهذا الموسم، عبر الإنترنت وفي المتاجر.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: وفّر <g id="1">٣٠٪</g> على جميع ملابس الصيف حتى يوم الأحد.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: يشمل العرض قمصان الكتان والفساتين الخفيفة والصنادل. يُطبَّق الخصم عند الدفع.
  Delivery is free on orders over €50.: التوصيل مجاني للطلبات التي تزيد على ٥٠ يورو.
  '<g id="1">Find your nearest store</g>': '<g id="1">اعثر على أقرب متجر إليك</g>'
  New arrivals: وصل حديثًا
  Fresh colours for the last warm evenings.: ألوان جديدة لآخر الأمسيات الدافئة.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'تعرّف على مجموعة <g id="1">Harbour</g>: قطن ناعم صُنع ليدوم سنوات.'
  Striped cotton jumper: كنزة قطنية مخططة
  Canvas jacket with deep pockets: سترة من الكانفاس بجيوب عميقة
  Back to school: العودة إلى المدرسة
  Bags and bottles that last the whole school year.: حقائب وقوارير تدوم طوال العام الدراسي.
  Item: المنتج
  Price: السعر
  Backpack: حقيبة ظهر
  €39.90 each: ٣٩٫٩٠ يورو للقطعة
  Water bottle: قارورة ماء
  €12.50 each: ١٢٫٥٠ يورو للقطعة
  Every backpack comes with a 5-year guarantee.: تأتي كل حقيبة ظهر بضمان لمدة خمس سنوات.
  Free returns: إرجاع مجاني
  Changed your mind? Send it back at no cost.: هل غيّرت رأيك؟ أعد المنتج دون أي تكلفة.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: لديك ٦٠ يومًا لإرجاع أي منتج تشتريه من Wrenmoor. يجب أن تكون المنتجات المخفّضة غير ملبوسة وببطاقاتها الأصلية.
  Join the Wrenmoor Club: انضم إلى نادي Wrenmoor
  It is free to join, and the rewards start today.: الانضمام مجاني، والمكافآت تبدأ اليوم.
  '<g id="1">10% off</g> your first order': '<g id="1">خصم ١٠٪</g> على طلبك الأول'
  Early access to every sale: وصول مبكر إلى جميع التخفيضات
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">سجّل عضويتك</g> في أقل من دقيقة.'
  Ready for rain: مستعدون للمطر
  Light jackets that keep the weather out.: سترات خفيفة تحميك من تقلبات الطقس.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: سترة StormShell وزنها ٢٨٠ غرامًا فقط، وتُطوى داخل جيبها.
  Now <g id="1">€89</g> instead of €129.: الآن بسعر <g id="1">٨٩ يورو</g> بدلًا من ١٢٩ يورو.
  Repair &amp; rewear: أصلحها والبسها من جديد
  Good clothes deserve a second life.: الملابس الجيدة تستحق حياة ثانية.
  Bring us a broken zip or a torn seam, and we will mend it for free.: أحضر إلينا سحّابًا معطلًا أو خياطة ممزقة، وسنصلحها مجانًا.
  Trade in an old jacket and get a €15 gift card.: استبدل سترتك القديمة واحصل على بطاقة هدايا بقيمة ١٥ يورو.
  One more weekend outdoors: عطلة أخرى في الهواء الطلق
  Everything you need for a night under the stars.: كل ما تحتاجه لقضاء ليلة تحت النجوم.
  Get 25% off tents and sleeping bags.: احصل على خصم ٣٥٪ على الخيام وأكياس النوم.
  The complete family set costs €1,299.50, delivery included.: سعر الطقم العائلي الكامل ١٬٢٩٩٫٥٠ يورو شاملًا التوصيل.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: لا تعرف ماذا تحزم؟ اقرأ <g id="1">دليل التخييم</g>.
  Late-night shopping: أمسية التسوق
  An evening of music, drinks and special offers.: أمسية من الموسيقى والمشروبات والعروض الخاصة.
  Our stores stay open until 9 pm on 28 August.: تبقى متاجرنا مفتوحة حتى التاسعة مساءً يوم ٢٨ أغسطس.
  The first 100 visitors receive a gift card.: يحصل أول ١٠٠ زائر على بطاقة هدايا.
  A first look at autumn: نظرة أولى على الخريف
  Warm layers for cooler mornings.: طبقات دافئة للصباحات الباردة.
  Members save <g id="1">20%</g> on all knitwear this week.: يوفّر الأعضاء <g id="1">٢٠٪</g> على جميع الملابس المحبوكة هذا الأسبوع.
  Boots made for the hills: أحذية صُنعت للجبال
  Waterproof leather, comfortable from the first step.: جلد مقاوم للماء، مريح من الخطوة الأولى.
  Our walking boots start at €119.: تبدأ أسعار أحذية المشي لدينا من ١١٩ يورو.
