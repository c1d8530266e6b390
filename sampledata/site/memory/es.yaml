# Translation memory, en to es. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: Rebajas de verano
  Our lowest prices of the season, online and in store.: Nuestros precios más bajos de la temporada, online y en tienda.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: Ahorra un <g id="1">30 %</g> en toda la ropa de verano hasta el domingo.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: Incluye camisas de lino, vestidos ligeros y sandalias. El descuento se aplica al pagar.
  Delivery is free on orders over €50.: El envío es gratis en pedidos de más de 50 €.
  '<g id="1">Find your nearest store</g>': '<g id="1">Encuentra tu tienda más cercana</g>'
  New arrivals: Novedades
  Fresh colours for the last warm evenings.: Colores nuevos para las últimas noches cálidas.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'Descubre la colección <g id="1">Harbour</g>: algodón suave, hecho para durar años.'
  Striped cotton jumper: Jersey de algodón a rayas
  Canvas jacket with deep pockets: Chaqueta de lona con bolsillos amplios
  Back to school: Vuelta al cole
  Bags and bottles that last the whole school year.: Mochilas y botellas que aguantan todo el curso.
  Item: Artículo
  Price: Precio
  Backpack: Mochila
  €39.90 each: 39,90 € la unidad
  Water bottle: Botella de agua
  €12.50 each: 12,50 € la unidad
  Every backpack comes with a 5-year guarantee.: Cada mochila tiene 5 años de garantía.
  Free returns: Devoluciones gratis
  Changed your mind? Send it back at no cost.: ¿Has cambiado de idea? Devuélvelo sin coste.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Tienes 60 días para devolver cualquier compra de Wrenmoor. Los artículos rebajados deben estar sin usar y conservar las etiquetas.
  Join the Wrenmoor Club: Únete al Club Wrenmoor
  It is free to join, and the rewards start today.: Unirse es gratis y las ventajas empiezan hoy mismo.
  '<g id="1">10% off</g> your first order': '<g id="1">10 % de descuento</g> en tu primer pedido'
  Early access to every sale: Acceso anticipado a todas las rebajas
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">Hazte socio</g> en menos de un minuto.'
  Ready for rain: Que llueva
  Light jackets that keep the weather out.: Chaquetas ligeras que te protegen del mal tiempo.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: La chaqueta StormShell pesa solo 280 gramos y se guarda en su propio bolsillo.
  Now <g id="1">€89</g> instead of €129.: Ahora por <g id="1">89 €</g> en lugar de 129 €.
  Repair &amp; rewear: Repara y vuelve a estrenar
  Good clothes deserve a second life.: La buena ropa merece una segunda vida.
  Bring us a broken zip or a torn seam, and we will mend it for free.: Tráenos una cremallera rota o una costura abierta y la arreglamos gratis.
  Trade in an old jacket and get a €15 gift card.: Entrega una chaqueta usada y llévate un cupón de 15 €.
  One more weekend outdoors: Otro fin de semana al aire libre
  Everything you need for a night under the stars.: Todo lo que necesitas para una noche bajo las estrellas.
  Get 25% off tents and sleeping bags.: Consigue un 25 % de descuento en tiendas y sacos de dormir.
  The complete family set costs €1,299.50, delivery included.: El equipo familiar completo cuesta 1299,50 €, envío incluido.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: ¿No sabes qué llevar? Lee nuestra <g id="1">guía de acampada</g>.
  Late-night shopping: Noche de compras
  An evening of music, drinks and special offers.: Una noche de música, bebidas y ofertas especiales.
  Our stores stay open until 9 pm on 28 August.: El 28 de agosto nuestras tiendas abren hasta las 21:00.
  The first 100 visitors receive a gift card.: Los 100 primeros visitantes recibirán una tarjeta regalo.
  A first look at autumn: Un adelanto del otoño
  Warm layers for cooler mornings.: Prendas cálidas para las mañanas más frescas.
  Members save <g id="1">20%</g> on all knitwear this week.: Esta semana, los socios ahorran un <g id="1">20 %</g> en todo el punto.
  Boots made for the hills: Botas hechas para el monte
  Waterproof leather, comfortable from the first step.: Piel impermeable, cómoda desde el primer paso.
  Our walking boots start at €119.: Nuestras botas de montaña, desde 119 €.
